package host

// deviceLock has nothing to do, since Windows opens a port for one process at a time.
type deviceLock struct{}

func lockDevice(string) (deviceLock, error) { return deviceLock{}, nil }
func (deviceLock) opened()                  {}
func (deviceLock) unlock()                  {}
