// Package junit writes results in the XML format that CI services show as test reports.
package junit

import (
	"encoding/xml"
	"os"
)

// Case is one test. It has passed if it has no Failure, Error or Skipped.
type Case struct {
	Class   string  `xml:"classname,attr"`
	Name    string  `xml:"name,attr"`
	Seconds float64 `xml:"time,attr"`
	Failure *Reason `xml:"failure"` // it ran, and found a fault
	Error   *Reason `xml:"error"`   // it could not run
	Skipped *Reason `xml:"skipped"`
	Output  string  `xml:"system-out,omitempty"`
}

// Reason says why a case did not pass, in one line and at length.
type Reason struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

type suite struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Cases    []Case `xml:"testcase"`
}

// WriteFile writes one suite, in place of any file that is there.
func WriteFile(path, name string, cases []Case) error {
	s := suite{Name: name, Tests: len(cases), Cases: cases}
	for _, c := range cases {
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(text)+"\n"), 0o644)
}
