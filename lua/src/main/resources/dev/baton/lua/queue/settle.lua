-- Ends deliveries that are not stale.
--
-- KEYS   the queue's keys; then for each delivery: its receipt, which holds the action that settled it
-- ARGV   the handle's most attempts, if the queue has no such limit; then for each delivery: an action, the message's
--        number, the claim; then
--          for 'ack'    nothing
--          for 'result' the result. As 'ack'
--          for 'back'   nothing. The message is due when it was before, and the attempt is not counted
--          for 'defer'  a delay, after which the message is due. The attempt is not counted
--          for 'hold'   a delay. As 'back', and the message's group starts nothing until the delay is over
--          for 'retry'  the reason, the delay. After its last attempt, or if it would expire before the delay is over,
--                       the message becomes a dead letter at once
--          for 'dead'   the reason
-- Reply  for each delivery: 1 if this action settled it, now or before, or 0
-- @include include/envelope
-- @include queue/include/backlog
-- @include queue/include/endings
-- @include queue/include/limits
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/settlements
-- @include queue/include/throughput
local FIRST_DELIVERY = 5

local now = server_time()
local reply = {OK, now}
if acknowledge_in_backlog(name_queue(KEYS, now), ARGV, FIRST_DELIVERY) then
  for i = QUEUE_KEYS + 1, #KEYS do
    redis.call('SET', KEYS[i], 'ack', 'PXAT', ARGV[KEEP_UNTIL])
    reply[#reply + 1] = 1
  end
  return reply
end

local queue = open_queue(KEYS, now)
local most_attempts = attempts_allowed(queue, ARGV[4])

-- `settled` has the actions of this call by their receipts, which are written last, since they are not removals.
local at, acknowledged, settled, receipts = FIRST_DELIVERY, {}, {}, {}
for i = QUEUE_KEYS + 1, #KEYS do
  local receipt_key, action, number, claim = KEYS[i], ARGV[at], ARGV[at + 1], ARGV[at + 2]
  at = at + 3
  local reason, delay, result
  if action == 'retry' or action == 'dead' then
    reason, at = ARGV[at], at + 1
  elseif action == 'result' then
    result, at = ARGV[at], at + 1
  end
  if action == 'retry' or action == 'defer' or action == 'hold' then
    delay, at = ARGV[at] + 0, at + 1
  end

  local message
  if action == 'ack' and not settled[receipt_key] then
    message = read_acknowledged(queue, number, claim)
  elseif not settled[receipt_key] then
    message = read_message(queue, number)
  end
  if message and message.claim == claim then
    if action == 'ack' or result then
      acknowledged[#acknowledged + 1], message.result = message, result
    elseif reason then
      fail_attempt(queue, message, reason, message.attempt < most_attempts and delay)
    else
      return_attempt(queue, message, action, delay)
    end
    settled[receipt_key], receipts[#receipts + 1] = action, receipt_key
  end
  reply[#reply + 1] = (settled[receipt_key] or redis.call('GET', receipt_key)) == action and 1 or 0
end

end_messages(queue, acknowledged, ENDED_SUCCEEDED)
count_attempts(queue, COMPLETED, #acknowledged)
for i = 1, #receipts do
  redis.call('SET', receipts[i], settled[receipts[i]], 'PXAT', ARGV[KEEP_UNTIL])
end
expire_if_empty(queue)
return reply
