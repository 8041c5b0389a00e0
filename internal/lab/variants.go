package lab

import "slices"

// WithoutRedis returns the scenario with Redis stopped before its first step.
func (s Scenario) WithoutRedis() Scenario {
	s.steps = append([]step{StopRedis}, s.steps...)
	return s
}

// LacksRedis reports whether the scenario came from WithoutRedis.
func (s Scenario) LacksRedis() bool { return s.steps[0] == step(StopRedis) }

// WithBurstOf returns the scenario with another number of copies in its burst.
func (s Scenario) WithBurstOf(copies int) Scenario {
	s.steps = slices.Clone(s.steps)
	for i, step := range s.steps {
		if _, is := step.(burst); is {
			s.steps[i] = burst{copies}
		}
	}
	return s
}
