package db

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// gormConfig silences GORM's own log, which would print addresses and phone numbers.
func gormConfig(opts Options) *gorm.Config {
	config := &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true}
	if opts.OnSQL != nil {
		config.Logger = tracer{logger.Discard, opts.OnSQL}
	}
	return config
}

type tracer struct {
	logger.Interface
	show func(statement string)
}

func (t tracer) Trace(_ context.Context, _ time.Time, explain func() (string, int64), _ error) {
	statement, _ := explain()
	t.show(statement)
}
