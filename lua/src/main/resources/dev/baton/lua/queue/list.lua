-- Reads a page of the messages that are in one state.
--
-- KEYS   the queue's keys
-- ARGV   'ready', 'delayed', 'retrying', 'in_flight' or 'dead'; the most to read; the latest time of death, in
--        microseconds, or 0 for any; how many dead letters to skip; and the position to start at, or 0, 0, 0
-- Reply  the next page's position, or 0, 0, 0; how many were found; then for each: its state; when it died, if
--        it is dead; its number, record and body
--
-- A state's messages are in some *ranges* of scores. A *position* is the index of a range, a score and a number. That
-- marks a place in a sorted set whether or not the message is still there, so removals make no page skip anything.
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local MOST_LOOKED_AT = 250
local SPARE_LOOKED_AT = 25

-- Later than any time, in microseconds too.
local NO_END = 9e15

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local listed, most, died_by, skipped = ARGV[4], ARGV[5] + 0, ARGV[6] + 0, ARGV[7] + 0
local start = {range = ARGV[8] + 0, score = ARGV[9] + 0, number = ARGV[10] + 0}

local ranges, state = {}, DELAYED
if listed == 'dead' then
  ranges[1], state = {key = queue.dead, first = 0, last = died_by > 0 and died_by or NO_END}, DEAD
elseif listed == 'in_flight' then
  ranges[1], state = {key = queue.taken, first = queue.millis + 1, last = NO_END}, IN_FLIGHT
elseif listed == 'ready' then
  -- Those that have timed out come first, so that a claim which moves them to `due` cannot hide them.
  ranges[1], state = {key = queue.taken, first = 0, last = queue.millis}, READY
  for band = 0, LAST_BAND do
    append(ranges, {key = queue.due, first = band * BAND, last = band * BAND + queue.millis})
  end
else
  for band = 0, LAST_BAND do
    append(ranges, {key = queue.due, first = band * BAND + queue.millis + 1, last = (band + 1) * BAND - 1})
  end
end

local function count_below(key, score)
  return redis.call('ZCOUNT', key, '-inf', '(' .. digits(score))
end

-- Returns the rank of the first member at or after a position. Any number of members may have its score.
local function rank_at(key, score, number)
  local low, high = count_below(key, score), count_below(key, score + 1)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if redis.call('ZRANGE', key, digits(middle), digits(middle))[1] + 0 < number then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

local function is_wanted(message)
  if state == DELAYED then
    return (message.attempt > 0) == (listed == 'retrying') and not has_expired(message.expires, queue.millis)
  end
  return state ~= READY or not has_expired(message.expires, queue.millis)
end

-- Delays and retries are stored together. In the other states, nearly every message that is looked at is listed.
local most_looked_at = state == DELAYED and MOST_LOOKED_AT or math.min(MOST_LOOKED_AT, most + SPARE_LOOKED_AT)
local reply, found, bytes, looked_at = {OK, now, 0, 0, 0, 0}, 0, 0, 0
for index = math.max(start.range, 1), #ranges do
  local range = ranges[index]
  local is_resumed = index == start.range and start.score >= range.first
  local from = is_resumed and rank_at(range.key, start.score, start.number) or count_below(range.key, range.first)
  from = from + skipped
  -- One more is read than can be looked at, to be the next page's position.
  local count = math.min(count_below(range.key, range.last + 1) - from, most_looked_at - looked_at + 1)
  local members =
    count > 0 and redis.call('ZRANGE', range.key, digits(from), digits(from + count - 1), 'WITHSCORES') or {}
  for i = 1, #members, 2 do
    local number = members[i]
    local record = redis.call('HGET', queue.records, number)
    local is_listed = record and is_wanted(parse_head(record))
    if looked_at == most_looked_at or is_listed and (found == most or bytes >= MOST_REPLY_BYTES) then
      reply[3], reply[4], reply[5], reply[6] = index, members[i + 1] + 0, number + 0, found
      return reply
    elseif is_listed then
      local body = redis.call('HGET', queue.bodies, number) or EMPTY_BODY
      found, bytes = found + 1, bytes + #record + #body
      append(reply, state, state == DEAD and members[i + 1] + 0)
      append(reply, number, record, body)
    end
    looked_at = looked_at + 1
  end
end
reply[6] = found
return reply
