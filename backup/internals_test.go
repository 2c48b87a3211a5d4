package backup

import "context"

// BackUpOnce does the daily backup's work, with no dispatcher.
func (s *Service) BackUpOnce(ctx context.Context) (name string, err error) {
	p, err := loadPlan(s.DB)
	if err != nil {
		return "", err
	}
	return schedule{s}.backUp(ctx, p)
}
