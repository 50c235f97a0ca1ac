// Package driver runs a package's tests one at a time, and reports each to the judge as
// docs/guest-protocol.md describes. The package under test imports it, so it starts first.
package driver

import (
	"bytes"
	"encoding/binary"
	"flag"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const longestMessage = 8000

var (
	events   = os.NewFile(4, "events")
	token    string
	failFast bool
	// Tells apart the tests of several packages.
	prefix = os.Getenv("PROCTOR_PREFIX")
)

func init() {
	requests := os.NewFile(3, "requests")
	request, _ := io.ReadAll(requests)
	requests.Close()
	// The request is a flat map, so a value is found behind its key.
	valueAfter := func(key string) []byte { return request[bytes.Index(request, []byte(key))+len(key):] }
	text := valueAfter("token")
	token = string(text[5 : 5+binary.LittleEndian.Uint32(text[1:])])
	failFast = valueAfter("fail_fast")[0] == 'T'
	os.Chdir(os.Getenv("PROCTOR_FOLDER"))
}

type failure struct{ status, message string }

func count(size int) []byte {
	encoded := make([]byte, 4)
	binary.LittleEndian.PutUint32(encoded, uint32(size))
	return encoded
}

func encode(out []byte, value interface{}) []byte {
	switch value := value.(type) {
	case string:
		return append(append(append(out, 'u'), count(len(value))...), value...)
	case []interface{}:
		out = append(append(out, '['), count(len(value))...)
		for _, item := range value {
			out = encode(out, item)
		}
		return out
	case failure:
		out = append(out, '{')
		for _, text := range []string{"status", value.status, "message", value.message} {
			out = encode(out, text)
		}
		return append(out, '0')
	}
	return append(out, 'N')
}

func send(kind string, items ...interface{}) {
	event := encode(nil, append([]interface{}{kind, token}, items...))
	events.Write(append(count(len(event)), event...))
}

func namesOf(m *testing.M) (names []string) {
	for _, kind := range []string{"tests", "fuzzTargets", "examples"} {
		list := reflect.ValueOf(m).Elem().FieldByName(kind)
		for i := 0; list.IsValid() && i < list.Len(); i++ {
			names = append(names, list.Index(i).FieldByName("Name").String())
		}
	}
	return names
}

// runOne gives the exit code and the log of one test.
func runOne(m *testing.M, name string) (int, string) {
	// Set anew for each test, as the solution can set flags too.
	for key, value := range map[string]string{
		"run": "^" + name + "$", "skip": "", "list": "", "count": "1", "short": "false", "v": "true",
	} {
		flag.Set("test."+key, value)
	}
	log, err := os.CreateTemp("", "")
	if err != nil {
		panic(err)
	}
	defer log.Close()
	os.Remove(log.Name())
	stdout := os.Stdout
	os.Stdout = log
	code := m.Run()
	os.Stdout = stdout
	log.Seek(0, io.SeekStart)
	printed, _ := io.ReadAll(log)
	stdout.Write(printed)
	return code, string(printed)
}

var heading = regexp.MustCompile(`^=== [A-Z]+ +(.*)`)

// complaints picks from a log what its failing tests and subtests said.
func complaints(log string) string {
	var message strings.Builder
	failing := false
	for _, line := range strings.Split(log, "\n") {
		line = strings.TrimSpace(line)
		if match := heading.FindStringSubmatch(line); match != nil {
			failing = strings.Contains(log, "--- FAIL: "+match[1]+" (")
		} else if failing && line != "FAIL" && !strings.HasPrefix(line, "--- ") {
			message.WriteString(line + "\n")
		}
		if message.Len() > longestMessage {
			break
		}
	}
	return strings.TrimSpace(message.String())
}

// Run stands in for m.Run. It returns if nothing failed, and then the exit code decides.
func Run(m *testing.M) int {
	flag.Parse()
	names := namesOf(m)
	failed := false
	for _, name := range names {
		send("plan", []interface{}{prefix + name})
	}
	for _, name := range names {
		send("start", prefix+name)
		code, log := runOne(m, name)
		if code == 0 && strings.Contains(log, "--- SKIP: "+name+" (") {
			send("skipped", prefix+name, "skipped by the tests")
		} else if code == 0 && strings.Contains(log, "--- PASS: "+name+" (") {
			send("case", prefix+name, nil)
		} else {
			send("case", prefix+name, failure{"wrong_answer", complaints(log)})
			failed = true
			if failFast {
				break
			}
		}
	}
	if len(names) == 0 && os.Getenv("PROCTOR_ALL") == "" {
		send("end", failure{"incomplete", "no test ran"})
	} else if failed {
		send("end", nil)
	} else {
		send("exit")
		return 0
	}
	os.Exit(0)
	return 0
}
