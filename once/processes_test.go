package once_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"oneorder/once"
)

// job is what this test binary does as a child process. It orders the items 0 to Items-1.
type job struct {
	Database database
	Items    int
	Stall    bool // inside the function, after its write
}

const jobVariable = "ONCE_TEST_JOB"

func TestMain(m *testing.M) {
	var j job
	if json.Unmarshal([]byte(os.Getenv(jobVariable)), &j) == nil {
		j.run()
		return
	}
	m.Run()
	afterTests()
}

// run starts when its input is closed. It prints a line for each call that has returned.
func (j job) run() {
	db, err := j.Database.open()
	must(err)
	fmt.Println("ready")
	_, _ = io.ReadAll(os.Stdin)
	store, err := once.New(db)
	must(err)
	const workers = 4
	together(workers, func(worker int) {
		for item := worker; item < j.Items; item += workers {
			o, replayed, err := once.Do(context.Background(), store, key(item), nil, placeThen(fmt.Sprint(item), func(*gorm.DB) error {
				for j.Stall {
					fmt.Println("inside") // This blocks once the pipe is full.
				}
				return nil
			}))
			must(err)
			fmt.Println(o.Item, o.ID, replayed)
		}
	})
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type child struct {
	*exec.Cmd
	start io.Closer
	lines *bufio.Scanner
}

func (j job) spawn(t *testing.T) child {
	encoded, err := json.Marshal(j)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), jobVariable+"="+string(encoded), "GORACE=atexit_sleep_ms=0"), os.Stderr
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	c := child{cmd, in, bufio.NewScanner(out)}
	require.Equal(t, []string{"ready"}, c.read(1))
	return c
}

func (c child) read(n int) (lines []string) {
	for len(lines) < n && c.lines.Scan() {
		lines = append(lines, c.lines.Text())
	}
	return lines
}

// killAfter lets the child print n lines, and returns them.
func (c child) killAfter(t *testing.T, n int) []string {
	require.NoError(t, c.start.Close())
	lines := c.read(n)
	require.Len(t, lines, n)
	require.NoError(t, c.Process.Kill())
	require.Error(t, c.Wait())
	return lines
}

// stored lists the orders as a child prints them.
func (s shop) stored() (lines []string) {
	require.NoError(s.t, s.db.Raw("SELECT item || ' ' || id FROM orders").Scan(&lines).Error)
	return lines
}

func TestProcessesRaceFromNewOn(t *testing.T) {
	each(t, func(t *testing.T, d database) {
		const processes, items = 4, 40
		s := d.connect(t)
		require.NoError(t, s.db.AutoMigrate(&order{}))
		var children []child
		for range processes {
			children = append(children, job{Database: s.database, Items: items}.spawn(t))
		}
		together(processes, func(i int) { assert.NoError(t, children[i].start.Close()) })
		var told, want []string
		for _, c := range children {
			told = append(told, c.read(items)...)
			require.NoError(t, c.Wait())
		}
		require.Len(t, s.stored(), items)
		for _, o := range s.stored() {
			want = append(append(want, o+" false"), slices.Repeat([]string{o + " true"}, processes-1)...)
		}
		assert.ElementsMatch(t, want, told)
	}, "default", "wal", "postgres")
}

func TestAKillBeforeTheCommitSpendsNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		job{Database: s.database, Items: 1, Stall: true}.spawn(t).killAfter(t, 1)
		assert.False(t, s.order("0"))
		assert.Equal(t, []string{"0"}, s.items())
	}, "default", "wal", "postgres")
}

// Four workers never rest, so the kills land before, inside and after commits. Each new child
// first sends again all that the earlier ones sent.
func TestKillsAroundTheCommitLoseNothingAndDoubleNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		var told []string
		for range 6 {
			told = append(told, job{Database: s.database, Items: 1 << 30}.spawn(t).killAfter(t, len(s.items())+10)...)
		}
		stored := s.stored()
		for _, line := range told {
			require.Contains(t, stored, line[:strings.LastIndexByte(line, ' ')])
		}
		items := s.items()
		assert.Equal(t, items, slices.Compact(slices.Clone(items)))
		for _, item := range items {
			assert.True(t, s.order(item), "order %s has no key", item)
		}
	}, "default", "wal", "postgres")
}
