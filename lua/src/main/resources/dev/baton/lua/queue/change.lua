-- Changes one message.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the message's id; then 'cancel', 'redrive', 'purge' or 'now' and 0; 'after' and a delay; or 'at' and a time;
--        then, if the caller has seen the message, when that was, in microseconds. One that was sent or has died since
--        counts as not found
-- Reply  the outcome
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/held
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local APPLIED = 0
local NOT_FOUND = 1
local WRONG_STATE = 2

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue = open_queue(KEYS, now)
local message, action, operand = read_message_by_id(queue, ARGV[4]), ARGV[5], ARGV[6]
local seen_at = tonumber(ARGV[7])
local died_at = seen_at and message and tonumber(redis.call('ZSCORE', queue.dead, message.number)) or 0
local held = message and read_held(queue, message)
local state = message and end_if_expired(queue, message)
if held and (state == EXPIRED or state == DEAD) then
  -- It has ended just now, and its id has passed to the message that was held behind it.
  message = read_message(queue, held.number)
  state = state_of(queue, message)
end
local outcome = APPLIED
if not message then
  outcome = NOT_FOUND
elseif state == EXPIRED then
  expire_if_empty(queue)
  outcome = NOT_FOUND
elseif seen_at and math.max(message.sent * 1000, died_at) > seen_at then
  outcome = NOT_FOUND
elseif action == 'cancel' and state ~= IN_FLIGHT or action == 'purge' and state == DEAD then
  end_message(queue, message, state == DEAD and ENDED_PURGED or ENDED_CANCELLED)
  expire_if_empty(queue)
elseif action == 'redrive' and state == DEAD then
  message.claim = NO_CLAIM_WAS_DUE
  redrive(queue, message)
  wake_polls(queue, 1)
elseif action == 'now' and state == DELAYED
  or (action == 'at' or action == 'after') and (state == DELAYED or state == READY) then
  local due_at = action == 'at' and operand + 0 or time_after(queue, operand + 0)
  local was_never_due = state == DELAYED and message.attempt == 0 and message.claim == NO_CLAIM
  message.claim = was_never_due and NO_CLAIM or NO_CLAIM_WAS_DUE
  -- A time to live counts from when the message first falls due.
  if was_never_due and message.expires ~= NO_EXPIRY then
    message.expires = digits(math.max(due_at, queue.millis + 1) + message.expires - message.due)
  end
  schedule(queue, message, message.extras and capped_by_expiry(message, due_at) or due_at)
  wake_polls(queue, 1)
else
  outcome = WRONG_STATE
end

local reply = {OK, now, outcome}
save_receipt(reply)
return reply
