package io.mvwatch.engine.function.operator;

import java.math.BigInteger;

/** The four basic operations. Each has a loop of its own, which the compiler can vectorise. */
enum Operation {
    PLUS,
    MINUS,
    MULTIPLY,
    DIVIDE;

    long[] apply(long[] left, long[] right) {
        long[] results = new long[left.length];
        switch (this) {
            case PLUS -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] + right[row];
                }
            }
            case MINUS -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] - right[row];
                }
            }
            case MULTIPLY -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] * right[row];
                }
            }
            case DIVIDE -> throw new IllegalStateException("Integers are divided as floats");
        }
        return results;
    }

    /** Not for {@link #DIVIDE}. */
    long[] apply(long[] left, long right) {
        long[] results = new long[left.length];
        if (this == MULTIPLY) {
            for (int row = 0; row < results.length; row++) {
                results[row] = left[row] * right;
            }
        } else {
            long step = this == MINUS ? -right : right;
            for (int row = 0; row < results.length; row++) {
                results[row] = left[row] + step;
            }
        }
        return results;
    }

    double[] apply(double[] left, double[] right) {
        double[] results = new double[left.length];
        switch (this) {
            case PLUS -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] + right[row];
                }
            }
            case MINUS -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] - right[row];
                }
            }
            case MULTIPLY -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] * right[row];
                }
            }
            case DIVIDE -> {
                for (int row = 0; row < results.length; row++) {
                    results[row] = left[row] / right[row];
                }
            }
        }
        return results;
    }

    BigInteger apply(BigInteger left, BigInteger right) {
        return switch (this) {
            case PLUS -> left.add(right);
            case MINUS -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right);
        };
    }

    /** Throws {@link ArithmeticException} on overflow. */
    long applyExact(long left, long right) {
        return switch (this) {
            case PLUS -> Math.addExact(left, right);
            case MINUS -> Math.subtractExact(left, right);
            case MULTIPLY -> Math.multiplyExact(left, right);
            case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
        };
    }
}
