-- Reads a batch of messages.
--
-- KEYS   the queue's keys
-- ARGV   the batch's name
-- Reply  nothing more if there is none. Or its state, its follow-up's number, and how many members are pending, have
--        succeeded, died, expired and were cancelled
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include queue/include/batch_record
-- @include queue/include/queue
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local batch = queue.is_upgraded and read_batch(queue, ARGV[4])
return {OK, now, unpack(batch and batch_values(batch) or {})}
