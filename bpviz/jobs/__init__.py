"""Heavy work, which takes its turn and holds up nobody's slider.

`turns` is the budget of cores and memory, and its queue. A `job.Job` works in those turns while its
owner waits for it. Python holds one lock for all its threads, so a `calls.Call` does its work in
one of the `processes`, at a low priority.
"""
