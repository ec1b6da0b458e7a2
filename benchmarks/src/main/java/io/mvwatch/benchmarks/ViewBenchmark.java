package io.mvwatch.benchmarks;

import io.mvwatch.engine.Engine;
import io.mvwatch.sandbox.Sandbox;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Rows a second through a view, in the engine and in one thread of ClickHouse. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 4, time = 2)
@OperationsPerInvocation(Workload.ROWS)
public class ViewBenchmark {
    private static final String INSERT = "INSERT INTO source " + Workload.ROWS_QUERY;

    @Param
    public Workload workload;

    private final Engine engine = new Engine();
    private Sandbox sandbox;

    @Setup
    public void createViews() {
        sandbox = Sandbox.start();
        sandbox.execute(workload.schema());
        engine.execute(workload.schema());
    }

    @TearDown
    public void stop() {
        sandbox.close();
    }

    @Benchmark
    public void engine() {
        engine.execute(INSERT);
    }

    @Benchmark
    public void clickHouse() {
        sandbox.execute(INSERT + " SETTINGS max_threads = 1, max_insert_threads = 1");
    }
}
