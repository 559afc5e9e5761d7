"""Files on this machine as a batch: folders, archives, hand-ins and the process pool."""
