package privateshop

// RunOutIdleTime fires the timer that closes an unused shop.
func (s *Shop) RunOutIdleTime() { s.idle.Reset(0) }

// BreakProvider makes every later call to the shop's test provider fail.
func (s *Shop) BreakProvider() error { return s.shop.Provider.Close() }
