"""The `almanac` command, with the doctor, benchmarks, evaluation, training and Space builds."""
