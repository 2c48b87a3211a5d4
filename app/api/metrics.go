package api

func (s *server) metricsRoutes() []route { return nil }
