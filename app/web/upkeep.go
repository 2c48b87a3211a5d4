package web

func (s *server) upkeepRoutes() []route { return nil }
