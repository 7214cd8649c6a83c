-- What a send answers for a message, in place of the number that it has been added under.
local DUPLICATE = 0
local FULL = -1
-- The queue is full, but some of its messages may have expired.
local FULL_WITH_EXPIRED = -2
local REPLACED = -3
-- It is held until the message with its id has ended.
local RUNS_NEXT = -4
local BATCH_CLOSED = -5
