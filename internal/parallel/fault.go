package parallel

import (
	"reflect"
	"runtime/debug"
	"sync"
)

// mapping is memory that a file stands behind.
type mapping struct {
	size   uintptr
	serial int
	cause  error
}

// mappings has them by their address. One stays until that address is used again,
// since deferred calls may unmap it between a fault and its recovery.
var mappings struct {
	sync.Mutex
	at    map[uintptr]mapping
	count int
}

// Blame gives the error that [CatchFault] makes of a fault in some mapped memory.
func Blame(mapped []byte, cause error) {
	mappings.Lock()
	defer mappings.Unlock()
	if mappings.at == nil {
		mappings.at = map[uintptr]mapping{}
	}
	mappings.count++
	mappings.at[reflect.ValueOf(mapped).Pointer()] = mapping{uintptr(len(mapped)), mappings.count, cause}
}

// causeOf returns nil unless a panic is a fault in mapped memory.
func causeOf(panicked any) error {
	fault, ok := panicked.(interface{ Addr() uintptr })
	if !ok {
		return nil
	}
	mappings.Lock()
	defer mappings.Unlock()
	var latest mapping
	for start, m := range mappings.at {
		if fault.Addr()-start < m.size && m.serial > latest.serial {
			latest = m
		}
	}
	return latest.cause
}

// fault carries a cause out of jobs that return no error.
type fault struct{ error }

// CatchFault turns a fault in mapped memory into an error, where it would end the process.
// It covers one goroutine, so each job and each entry to the library that reads samples has
//
//	defer parallel.CatchFault()(&err)
func CatchFault() func(err *error) {
	before := debug.SetPanicOnFault(true)
	return func(err *error) {
		debug.SetPanicOnFault(before)
		switch panicked := recover().(type) {
		case nil:
		case fault:
			*err = panicked.error
		default:
			if *err = causeOf(panicked); *err == nil {
				panic(panicked)
			}
		}
	}
}
