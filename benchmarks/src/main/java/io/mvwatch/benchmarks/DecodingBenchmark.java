package io.mvwatch.benchmarks;

import io.mvwatch.engine.format.NativeReader;
import io.mvwatch.sandbox.Sandbox;
import java.io.ByteArrayInputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Rows a second out of Native bytes that ClickHouse wrote. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
@OperationsPerInvocation(Workload.ROWS)
public class DecodingBenchmark {
    @Param({"*", "toString(id), map(kind, user)"})
    public String columns;

    private byte[] bytes;

    @Setup
    public void download() {
        try (Sandbox sandbox = Sandbox.start()) {
            bytes = sandbox.queryBytes("SELECT " + columns + " FROM (" + Workload.ROWS_QUERY + ")", "Native");
        }
    }

    @Benchmark
    public void decode(Blackhole sink) {
        new NativeReader(new ByteArrayInputStream(bytes)).forEach(sink::consume);
    }
}
