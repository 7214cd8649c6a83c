-- Opens, seals or discards a batch of messages.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the batch's name; then 'seal', 'discard', or 'open' with the time to seal it and the follow-up's heading
--        and body
-- Reply  1 if there was a batch of that name, or 0
-- @include include/envelope
-- @include include/receipt
-- @include queue/include/batch_record
-- @include queue/include/batches
-- @include queue/include/endings
-- @include queue/include/queue
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue, name, action = open_queue(KEYS, now), ARGV[4], ARGV[5]
name_upgraded_keys(queue)
-- This fails on a key of the wrong type, before anything is written.
redis.call('HLEN', queue.records)
local batch = read_batch(queue, name)
local reply = {OK, now, batch and 1 or 0}
save_receipt(reply)

if action == 'open' and not batch then
  open_batch(queue, name, ARGV[7], ARGV[8], time_after(queue, ARGV[6] + 0))
  expire_if_empty(queue)
elseif action == 'seal' and batch and batch.state == BATCH_OPEN then
  seal_batch(queue, batch)
elseif action == 'discard' and batch then
  local follow_up = discard_batch(queue, batch)
  if follow_up then
    report_ending(queue, follow_up, ENDED_CANCELLED)
  end
end
return reply
