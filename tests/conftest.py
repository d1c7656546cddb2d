from hypothesis import HealthCheck, settings

# The same examples every time, and no clock: speed belongs in benchmarks/.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
