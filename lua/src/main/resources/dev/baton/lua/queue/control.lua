-- Pauses, resumes or deletes a queue, or replaces its stored limits.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   'pause', 'resume' or 'delete'; or 'limits' and a handle's declared limits
-- Reply  nothing more
-- @include include/envelope
-- @include include/idle_clients
-- @include include/receipt
-- @include queue/include/limits
-- @include queue/include/queue
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue, action = open_queue(KEYS, now), ARGV[4]
if action == 'pause' then
  redis.call('SET', queue.paused, '1')
elseif action == 'resume' then
  redis.call('UNLINK', queue.paused)
  wake_polls(queue, MOST_WOKEN)
elseif action == 'limits' then
  replace_limits(queue, ARGV[5])
else
  -- The waiting clients list themselves again, under the key that a queue without a fence has for them.
  wake_polls(queue, MOST_WOKEN)
  redis.call('UNLINK', unpack(KEYS, 1, QUEUE_KEYS))
end

local reply = {OK, now}
save_receipt(reply)
return reply
