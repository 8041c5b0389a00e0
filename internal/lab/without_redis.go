package lab

// WithoutRedis returns the scenario with Redis stopped before its first step.
func (s Scenario) WithoutRedis() Scenario {
	s.steps = append([]step{StopRedis}, s.steps...)
	return s
}

// LacksRedis reports whether the scenario came from WithoutRedis.
func (s Scenario) LacksRedis() bool { return s.steps[0] == step(StopRedis) }
