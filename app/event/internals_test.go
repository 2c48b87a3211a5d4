package event

// LimitRoom lets a test choose the disk's free bytes, of a gigabyte, and the most pending deliveries.
func (s *Service) LimitRoom(free int64, pending int) {
	s.room = room{maxPending: pending, disk: func() (int64, int64) { return free, 1 << 30 }}
}
