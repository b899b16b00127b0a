"""The page that `gpusolve serve` shows: `app` answers requests, and a `worker` process does each job."""
