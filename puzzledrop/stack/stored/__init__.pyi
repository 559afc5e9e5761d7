from . import buckets as buckets
from .stored_results import stored_reports as stored_reports
from .waiting import Clash as Clash
from .waiting import wait_for_result as wait_for_result
from .watched_batch import OF_OTHER_TYPES as OF_OTHER_TYPES
from .watched_batch import WatchedBatch as WatchedBatch
