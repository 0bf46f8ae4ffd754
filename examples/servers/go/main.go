// An HTTP service that checks one signature a request, at the speed of a batch.
package main

import (
	"crypto/ed25519"
	"io"
	"log"
	"net/http"

	"lanes"
)

const headerBytes = ed25519.PublicKeySize + ed25519.SignatureSize

// One Gatherer serves all the requests.
var gatherer = lanes.NewGatherer(lanes.Strict)

// The body of a request is a key, a signature and a message.
func handle(response http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(response, request.Body, 1<<20))
	if err != nil || len(body) < headerBytes {
		http.Error(response, "send a key, a signature and a message of at most 1 MiB", http.StatusBadRequest)
		return
	}
	key, signature, message := body[:32], body[32:headerBytes], body[headerBytes:]
	if !gatherer.Verify(key, message, signature) {
		http.Error(response, "the signature is not valid", http.StatusForbidden)
	}
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
