package web

func (s *server) eventRoutes() []route { return nil }
