from threadpoolctl import threadpool_info, threadpool_limits

from adequa.stats.threads import one_thread


def test_every_pool_of_the_linear_algebra_is_held_to_one_thread():
    with threadpool_limits(2), one_thread():
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}
