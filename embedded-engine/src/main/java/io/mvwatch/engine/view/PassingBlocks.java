package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the pieces of an insert into blocks without holding them: a block's pieces are made while a view reads it. What
 * fails in making them is no fault of the view, so the view sees an early end and {@link #finishBlock} throws.
 */
final class PassingBlocks {
    /** Whether so many rows and bytes make a block. */
    @FunctionalInterface
    interface Size {
        boolean isEnough(long rows, long bytes);
    }

    private final BlockStream pieces;
    private final Size size;
    private @Nullable Block ahead;
    private @Nullable RuntimeException failure;
    private boolean exhausted;
    private long rows;
    private long bytes;

    PassingBlocks(BlockStream pieces, Size size) {
        this.pieces = pieces;
        this.size = size;
    }

    /** Whether a piece is left. */
    boolean hasMore() {
        while (!exhausted && (ahead == null || ahead.rows() == 0)) {
            ahead = pieces.next();
            exhausted = ahead == null;
        }
        return !exhausted;
    }

    /** The next piece, whichever block it belongs to. */
    @Nullable
    Block nextPiece() {
        Block piece = hasMore() ? ahead : null;
        ahead = null;
        return piece;
    }

    /** The next piece of the current block, or null at its end. A piece that is large enough is a block of its own. */
    @Nullable
    Block nextOfBlock() {
        try {
            if (failure != null || (rows > 0 && size.isEnough(rows, bytes)) || !hasMore()) {
                return null;
            }
        } catch (RuntimeException failed) {
            failure = failed;
            return null;
        }
        Block piece = Objects.requireNonNull(ahead);
        long pieceBytes = piece.byteSize();
        if (rows > 0 && size.isEnough(piece.rows(), pieceBytes)) {
            return null;
        }
        rows += piece.rows();
        bytes += pieceBytes;
        return nextPiece();
    }

    /** Passes over what the view has left unread, and starts the next block. */
    void finishBlock() {
        BlockStream rest = this::nextOfBlock;
        rest.forEach(unread -> {});
        if (failure != null) {
            throw failure;
        }
        rows = 0;
        bytes = 0;
    }
}
