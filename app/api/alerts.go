package api

func (s *server) alertRoutes() []route { return nil }
