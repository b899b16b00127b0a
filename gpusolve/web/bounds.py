"""What one server may take of its machine."""

JOBS = 4  # at once; a further request is told that the server is busy
REQUEST_BYTES = 16 * 2**20
REQUEST_SECONDS = 20  # for a request to arrive, since it holds one of the jobs meanwhile
JOB_MEMORY = 2 * 2**30  # a job that grows past this is ended
DEFAULT_SECONDS = 120
MOST_SECONDS = 3_600
GRACE_SECONDS = 5  # after which a job that has overrun its time is killed
SOLUTIONS = 2_000  # in one answer
PLANS = 30
REPAIRS = 12
CHOICES = 12
