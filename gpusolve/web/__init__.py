"""The page that `gpusolve serve` shows: `app` takes requests, and a `worker` does each of the `tasks`."""
