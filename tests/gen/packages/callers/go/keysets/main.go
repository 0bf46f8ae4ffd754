// Replaces a set of 100 keys 200 times without closing any, and prints its peak memory in MiB.
package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"

	"lanes"
)

func main() {
	keys := make([]lanes.PublicKey, 100)
	for i := range keys {
		keys[i] = append(make([]byte, 31), byte(i))
	}
	for range 200 {
		if _, err := lanes.NewKeySet(keys); err != nil {
			panic(err)
		}
	}
	status, _ := os.ReadFile("/proc/self/status")
	peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	fmt.Println(peak / 1024)
}
