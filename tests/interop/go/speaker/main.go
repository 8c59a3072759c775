// Makes and reads ids with Go's libraries. A request is a line: a verb, its subject and some texts,
// between tabs. The line that comes back has an answer for each text.
package main

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/snowflake"
	"github.com/google/uuid"
	"github.com/oklog/ulid/v2"
	"github.com/rs/xid"
	"github.com/segmentio/ksuid"
	"go.jetify.com/typeid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func number(text string) int64 { return must(strconv.ParseInt(text, 10, 64)) }

func makeID(scheme string, name []byte) fmt.Stringer {
	switch scheme {
	case "uuid1":
		return must(uuid.NewUUID())
	case "uuid3":
		return uuid.NewMD5(uuid.NameSpaceDNS, name)
	case "uuid4":
		return must(uuid.NewRandom())
	case "uuid5":
		return uuid.NewSHA1(uuid.NameSpaceDNS, name)
	case "uuid6":
		return must(uuid.NewV6())
	case "uuid7":
		return must(uuid.NewV7())
	case "ulid":
		return must(ulid.New(ulid.Now(), rand.Reader))
	case "ksuid":
		return must(ksuid.NewRandom())
	case "typeid":
		return must(typeid.WithPrefix("user"))
	case "xid":
		return xid.New()
	}
	panic(scheme)
}

func uuidTime(id uuid.UUID) string {
	if version := id.Version(); version >= 3 && version <= 5 {
		return "None"
	}
	return fmt.Sprint(time.Unix(id.Time().UnixTime()).UnixMilli())
}

// Gives the id's text, its bytes and its Unix milliseconds.
func readID(scheme, text string) string {
	const reading = "%s %x %v"
	switch scheme {
	case "ulid":
		id := must(ulid.ParseStrict(text))
		return fmt.Sprintf(reading, id, id.Bytes(), id.Time())
	case "ksuid":
		id := must(ksuid.Parse(text))
		return fmt.Sprintf(reading, id, id.Bytes(), id.Time().UnixMilli())
	case "typeid":
		id := must(typeid.FromString(text))
		return fmt.Sprintf(reading, id, id.UUIDBytes(), uuidTime(must(uuid.Parse(id.UUID()))))
	case "xid":
		id := must(xid.FromString(text))
		return fmt.Sprintf(reading, id, id.Bytes(), id.Time().UnixMilli())
	}
	id := must(uuid.Parse(text))
	return fmt.Sprintf(reading, id, id[:], uuidTime(id))
}

func timeByArithmetic(scheme, text string) uint64 {
	id := must(strconv.ParseUint(text, 10, 64))
	return map[string]uint64{
		"druuid":    id >> 23,
		"sonyflake": (id>>24)*10 + 1409529600000,
		"instagram": id>>23 + 1314220021721,
	}[scheme]
}

// The settings are a scheme, an epoch, node bits and step bits.
func configure(settings string) {
	words := strings.Fields(settings)
	snowflake.Epoch = number(words[1])
	snowflake.NodeBits = uint8(number(words[2]))
	snowflake.StepBits = uint8(number(words[3]))
}

func answer(verb, subject, text string) any {
	switch verb {
	case "make":
		return makeID(subject, []byte(text))
	case "read":
		return readID(subject, text)
	case "arithmetic":
		return timeByArithmetic(subject, text)
	case "make-numbered":
		configure(subject)
		return must(snowflake.NewNode(number(text))).Generate()
	case "read-numbered":
		configure(subject)
		must(snowflake.NewNode(0)) // Only this applies the widths.
		id := must(snowflake.ParseString(text))
		return fmt.Sprint(id.Time(), id.Node(), id.Step())
	}
	panic(verb)
}

func main() {
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<24)
	for requests.Scan() {
		words := strings.Split(requests.Text(), "\t")
		var answers []string
		for _, text := range words[2:] {
			answers = append(answers, fmt.Sprint(answer(words[0], words[1], text)))
		}
		fmt.Println(strings.Join(answers, "\t"))
	}
}
