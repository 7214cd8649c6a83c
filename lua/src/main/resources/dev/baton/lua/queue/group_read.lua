-- Counts the messages of one group, or of a page of the groups in the order of their names.
--
-- KEYS   the queue's keys
-- ARGV   'one' and a group; or 'after', a name or '', and the most to read
-- Reply  1 if more groups follow, or 0; how many were read; then for each: its name, ready, delayed, in flight, how
--        long the oldest has been due, 1 if it is paused or 0, and until when it is put off or 0
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/groups
-- @include queue/include/queue

-- A page ends early once this many bands have been counted. A group has one for each priority that it uses.
local MOST_BANDS = 50

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue, bands = open_queue(KEYS, now), 0
name_upgraded_keys(queue)

-- Returns how many of a group's messages are due, and since when the oldest is.
local function count_ready(name)
  local ready, oldest = 0, queue.millis
  for _, score in ipairs(first_scores(queue, name)) do
    local due_at = math.fmod(score, BAND)
    local base = score - due_at
    if due_at <= queue.millis then
      ready, oldest = ready + count_entries(queue, name, base, base + queue.millis), math.min(oldest, due_at)
    end
    bands = bands + 1
  end
  return ready, oldest
end

local names, most = {ARGV[5]}, 1
if ARGV[4] == 'after' then
  most = ARGV[6] + 0
  names = redis.call('ZRANGEBYLEX', queue.group_names, '(' .. ARGV[5], '+', 'LIMIT', '0', digits(most + 1))
end

local reply = {OK, now, 0, 0}
for i, name in ipairs(names) do
  if i > most or bands >= MOST_BANDS then
    reply[3] = 1
    break
  end
  local group, ready, oldest = read_group(queue, name), count_ready(name)
  reply[4] = i
  append(reply, name, ready, group.waiting - ready)
  append(reply, group.in_flight, queue.millis - oldest)
  append(reply, group.is_paused and 1 or 0, group.resumes_at > queue.millis and group.resumes_at or 0)
end
return reply
