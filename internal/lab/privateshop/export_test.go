package privateshop

// RunOutIdleTime fires the timer that closes an unused shop.
func (s *Shop) RunOutIdleTime() { s.idle.Reset(0) }
