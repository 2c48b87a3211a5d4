package backup

import "context"

// BackUpOnce does the nightly backup's work, with no dispatcher.
func (s *Service) BackUpOnce(ctx context.Context) error {
	p, err := loadPlan(s.DB)
	if err != nil {
		return err
	}
	_, err = s.schedule.backUp(ctx, p)
	return err
}

// AsNightlyBackup holds the data folder as the nightly backup does.
func AsNightlyBackup(data string, fn func()) error {
	return asNightlyBackup(data, func(string) error {
		fn()
		return nil
	})
}

// AsRestore holds the data folder as a restore does.
func AsRestore(ctx context.Context, data string, fn func()) error {
	return exclusively(ctx, data, func(string) error {
		fn()
		return nil
	})
}
