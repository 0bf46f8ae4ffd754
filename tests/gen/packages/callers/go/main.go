// The same job as verdicts.c, through a bundled module.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"

	"lanes"
)

func main() {
	var items []lanes.Item
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		data, _ := hex.DecodeString(lines.Text())
		items = append(items, lanes.Item{PublicKey: data[:32], Signature: data[32:96], Message: data[96:]})
	}
	fmt.Println(lanes.Backend())
	for rule := lanes.Strict; rule <= lanes.Algorand; rule++ {
		valid, _ := lanes.VerifyMany(rule, items)
		for i, item := range items {
			if valid[i] != lanes.Verify(rule, item.PublicKey, item.Message, item.Signature) {
				panic("an item's verdict is another when it goes alone")
			}
			fmt.Print(map[bool]int{true: 1}[valid[i]])
		}
		fmt.Println()
	}
}
