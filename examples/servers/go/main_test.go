package main

import (
	"bytes"
	"crypto/ed25519"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

func TestEachCallerGetsItsOwnVerdict(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	var callers sync.WaitGroup
	for i := range 200 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			message, wanted := make([]byte, 1+i*i), http.StatusOK
			signature := ed25519.Sign(private, message)
			if i%7 == 0 {
				message[0], wanted = 1, http.StatusForbidden
			}
			response, body := httptest.NewRecorder(), slices.Concat([]byte(public), signature, message)
			handle(response, httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body)))
			if response.Code != wanted {
				t.Errorf("request %d got %d", i, response.Code)
			}
		}()
	}
	callers.Wait()
}
