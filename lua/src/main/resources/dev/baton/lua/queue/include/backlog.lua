-- The usual claim and the usual acknowledgement of a queue that has a backlog, which is when speed matters.
--
-- They serve only *plain* messages, which have no extras and no time to live, and store what claims.lua and endings.lua
-- would. They need no `open_queue`, since they read the keys that they write anyway. In any other case they return
-- nothing, and have written nothing.
--
-- Messages that were sent together, or claimed together, have equal records. So a record is looked at only if it
-- differs from the one before.
-- @include include/envelope
-- @include include/values
-- @include queue/include/claim_format
-- @include queue/include/limits
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/throughput

-- Returns whether each number is that of a plain message without an id, and its delivery has the claim beside it.
local function can_remove_plain(queue, numbers, claims)
  local records = redis.call('HMGET', queue.records, unpack(numbers))
  local seen, claim = {}, nil
  for i = 1, #numbers do
    claim = records[i] == records[i - 1] and claim or claim_if_plain(records[i])
    if claim ~= claims[i] or seen[numbers[i]] then
      return false
    end
    seen[numbers[i]] = true
  end
  return true
end

local function remove_plain(queue, numbers)
  if redis.call('ZREM', queue.taken, unpack(numbers)) < #numbers then
    -- A visibility timeout has ended. A key of the wrong type does not have that message, and must not stop the rest.
    redis.pcall('ZREM', queue.due, unpack(numbers))
    redis.pcall('ZREM', queue.keys[DEAD_KEY], unpack(numbers))
  end
  redis.call('HDEL', queue.records, unpack(numbers))
  redis.call('HDEL', queue.bodies, unpack(numbers))
  count_attempts(queue, COMPLETED, #numbers)
end

-- Takes the entries of queue/settle, from arguments[first] on. Returns whether it has acknowledged them all.
local function acknowledge_in_backlog(queue, arguments, first)
  local numbers, claims = {}, {}
  for i = first, #arguments, 3 do
    if arguments[i] ~= 'ack' then
      return false
    end
    numbers[#numbers + 1], claims[#claims + 1] = arguments[i + 1], arguments[i + 2]
  end
  -- One field of the records is the last number.
  if redis.call('HLEN', queue.records) <= #numbers + 1 or not can_remove_plain(queue, numbers, claims) then
    return false
  end
  redis.call('HLEN', queue.bodies)
  remove_plain(queue, numbers)
  return true
end

-- Returns the first `wanted` numbers in `due`, and for each the record of its delivery, if they are all due and fresh.
local function first_in_backlog(queue, wanted, claim)
  local numbers = redis.call('ZRANGE', queue.due, '0', wanted == 1 and '0' or digits(wanted - 1))
  if #numbers < wanted then
    return nil
  end
  local records, previous = redis.call('HMGET', queue.records, unpack(numbers)), nil
  for i = 1, wanted do
    if records[i] == previous then
      records[i] = records[i - 1]
    else
      local before_attempt, due, after_claim = split_if_fresh(records[i])
      if not due or due + 0 > queue.millis then
        return nil
      end
      previous, records[i] = records[i], format_first_delivery(before_attempt, claim, after_claim)
    end
  end
  return numbers, records
end

-- Takes the arguments of queue/claim, and the id of its call. Returns its reply, and what its receipt holds.
local function claim_from_backlog(queue, arguments, call)
  -- With no `idle`, the queue is not upgraded and has nobody to wake.
  if redis.call('EXISTS', queue.keys[IDLE_KEY], queue.keys[PAUSED_KEY]) > 0 then
    return nil
  end
  local wanted, acknowledged, their_claims = 0, {}, {}
  for i = FIRST_POLL, #arguments, POLL_ARGUMENTS do
    if arguments[i] == '0' then
      return nil
    elseif arguments[i + 2] ~= '' then
      acknowledged[#acknowledged + 1], their_claims[#their_claims + 1] = arguments[i + 2], arguments[i + 3]
    end
    wanted = wanted + arguments[i]
  end

  local millis_text = digits(queue.millis)
  local claimed, records = first_in_backlog(queue, wanted, call .. '/' .. millis_text)
  local limits = claimed and redis.call('GET', queue.keys[LIMITS_KEY])
  if not claimed or (limits or NO_LIMITS) ~= arguments[DECLARED_LIMITS]
    or acknowledged[1] and not can_remove_plain(queue, acknowledged, their_claims)
    or redis.call('ZCOUNT', queue.taken, '-inf', millis_text) > 0 then
    return nil
  end

  local hidden_until_text = digits(time_after(queue, arguments[VISIBILITY_TIMEOUT] + 0))
  -- It starts with room for one delivery, since a table is slow to grow.
  local reply, size = {OK, queue.now, limits or '', 0, 0, 0, 0, 0}, 3
  local new_records, new_taken, numbers_by_poll, at, bytes = {'', ''}, {'', ''}, {}, 0, 0
  for i = FIRST_POLL, #arguments, POLL_ARGUMENTS do
    local acknowledges, before, count_at = arguments[i + 2] ~= '', at, size + 2
    local last = before + arguments[i]
    reply[size + 1], reply[count_at], size = acknowledges and 1 or 0, ASK_AGAIN, count_at
    while at < last and bytes < MOST_REPLY_BYTES do
      at = at + 1
      local number, record = claimed[at], records[at]
      local body = redis.call('HGET', queue.bodies, number)
      if not body then
        return nil
      end
      new_records[2 * at - 1], new_records[2 * at] = number, record
      new_taken[2 * at - 1], new_taken[2 * at] = hidden_until_text, number
      reply[size + 1], reply[size + 2], reply[size + 3] = number, record, body
      reply[count_at], size, bytes = at - before, size + 3, bytes + #body
    end
    numbers_by_poll[#numbers_by_poll + 1] = format_poll_in_receipt(acknowledges, claimed, before + 1, at)
  end
  for i = wanted, at + 1, -1 do
    claimed[i] = nil
  end

  if acknowledged[1] then
    remove_plain(queue, acknowledged)
  end
  take_claimed(queue, claimed, new_records, new_taken)
  return reply, numbers_by_poll
end
