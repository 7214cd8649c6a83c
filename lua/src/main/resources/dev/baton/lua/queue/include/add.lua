-- @include queue/include/keys
local last = math.max(tonumber(redis.call('HGET', states, '#')) or 0, now - 1)
local new_states, new_bodies, new_due, new_names, named, added = {}, {}, {}, {}, {}, 0

-- Takes a message from the arguments: "priority delay time ttl id", and its body. It is due at `time`, or after `delay`
-- if that is '-'. Returns its number, or 0 if it is a duplicate, or -1 if the queue is full.
local function add(capacity)
  local priority, delay, at, ttl, id = string.match(take(), '^(%d) (%d+) (%S+) (%d+) (.*)$')
  local body = take()
  if id ~= '' and (named[id] or redis.call('HEXISTS', names, id) == 1) then
    return 0
  elseif waiting_count + taken_count + added >= capacity then
    return -1
  end
  last, added = last + 1, added + 1
  local number, due_at = int(last), tonumber(at) or after(tonumber(delay))
  local expires = ttl == '0' and 0 or math.max(due_at, millis + 1) + ttl
  new_states[2 * added - 1], new_bodies[2 * added - 1], new_due[2 * added] = number, number, number
  new_states[2 * added] = string.format('%s %d %d %d 0 - %d ', priority, millis, due_at, expires, #id) .. id
  new_bodies[2 * added], new_due[2 * added - 1] = body, score(priority, due_at)
  if id ~= '' then
    local size = #new_names
    named[id], new_names[size + 1], new_names[size + 2] = true, id, number
  end
  return last
end

local function save_added()
  if added > 0 then
    redis.call('HSET', states, '#', int(last), unpack(new_states))
    redis.call('PERSIST', states)
    redis.call('HSET', bodies, unpack(new_bodies))
    redis.call('ZADD', due, unpack(new_due))
    if new_names[1] then
      redis.call('HSET', names, unpack(new_names))
    end
    wake_polls(added)
  end
end
