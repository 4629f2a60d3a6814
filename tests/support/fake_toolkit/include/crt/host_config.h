// It accepts every host.
