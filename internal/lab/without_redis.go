package lab

// WithoutRedis returns the scenario with Redis stopped before its first step.
func (s Scenario) WithoutRedis() Scenario {
	s.steps = append([]step{StopRedis}, s.steps...)
	return s
}
