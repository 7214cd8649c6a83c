-- The ends of a delivery that leave its message in the queue.
-- @include queue/include/endings
-- @include queue/include/failure
-- @include queue/include/groups
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/throughput

-- Has the message delivered again after a delay. With none, or if it would expire first, it becomes a dead letter.
-- @seldom
local function fail_attempt(queue, message, reason, delay)
  local retry_at = delay and time_after(queue, delay)
  message.claim, message.error = NO_CLAIM, reason
  if retry_at and not has_expired(message.expires, retry_at) then
    -- In an outage every message may fail, and their stack traces would fill the server. Only an expiry can make a dead
    -- letter of this failure.
    if message.expires == NO_EXPIRY then
      message.error = without_stack_trace(reason)
    end
    schedule(queue, message, retry_at)
    wake_polls(queue, 1)
  else
    end_message(queue, message, ENDED_DEAD)
  end
  count_attempts(queue, FAILED, 1)
end

-- Has the message wait again, without counting the attempt. `action` is 'back', 'defer' or 'hold', as for queue/settle.
-- @seldom
local function return_attempt(queue, message, action, delay)
  local due_at = message.due + 0
  message.attempt, message.claim = message.attempt - 1, NO_CLAIM
  if action == 'defer' then
    due_at, message.claim = capped_by_expiry(message, time_after(queue, delay)), NO_CLAIM_WAS_DUE
  end
  schedule(queue, message, due_at)
  if action == 'hold' then
    put_off_group(queue, message.extras.group, time_after(queue, delay))
  end
  wake_polls(queue, 1)
end
