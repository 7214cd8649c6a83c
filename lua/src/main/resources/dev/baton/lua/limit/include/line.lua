-- Who waits for a subject's permits. Each client keeps its own waiters in order, and lists the first of them here, so
-- that other clients leave permits for those who came earlier.
--
-- The line is a hash with a field for each such list. Its value, in MessagePack, is when the list lapses, and then for
-- each waiter its time of arrival and the permits that it wants of each limit. The field starts with the layout of
-- the client's limits and a space, since amounts for other limits cannot be added up.
-- @include include/values

-- How long after its first waiter's time has come a client may take to ask, before its list lapses.
local LINE_GRACE = 1e6
local MOST_LISTS = 100

-- The index in a list of its first waiter.
local FIRST_LISTED = 2

-- How much sooner a client asks than the next, if both would otherwise ask at the same time.
local HEAD_START = 10e3

-- Returns the lists of the other clients that have the same limits, and the fields that have lapsed. The third result
-- is whether there is room for the list of `own_field`.
local function read_line(key, own_field, now)
  local stored, lists, lapsed, taken = redis.call('HGETALL', key), {}, {}, 0
  local layout = string.match(own_field, '^%S+ ')
  for i = 1, #stored, 2 do
    local field = stored[i]
    if field ~= own_field then
      local values = cmsgpack.unpack(stored[i + 1])
      if values[1] <= now then
        append(lapsed, field)
      else
        taken = taken + 1
        if string.sub(field, 1, #layout) == layout then
          append(lists, {values = values, next = FIRST_LISTED, wins_ties = field < own_field})
        end
      end
    end
  end
  return lists, lapsed, taken < MOST_LISTS
end

-- Adds to `wanted` the permits of the listed waiters who came before `arrival`, and whom no earlier call has added.
local function add_earlier_waiters(wanted, lists, arrival)
  for _, list in ipairs(lists) do
    local values, at = list.values, list.next
    while values[at] and (values[at] < arrival or values[at] == arrival and list.wins_ties) do
      for index = 1, #wanted do
        wanted[index] = wanted[index] + values[at + index]
      end
      at = at + 1 + #wanted
    end
    list.next = at
  end
end

-- Returns how much longer than `wait` a client should sleep, so that those with earlier waiters ask before it. They may
-- have more waiters than they have listed yet.
local function head_start_of_others(lists, wait)
  local ahead = 0
  for _, list in ipairs(lists) do
    ahead = ahead + (list.next > FIRST_LISTED and 1 or 0)
  end
  return math.min(ahead * HEAD_START, math.floor(wait / 10))
end

-- Returns a list with no waiters yet, for a client that will ask again at `due`.
local function new_list(due)
  return {due + LINE_GRACE}
end

local function add_to_list(list, arrival, amounts)
  append(list, arrival)
  for _, amount in ipairs(amounts) do
    append(list, amount)
  end
end

-- Replaces a client's list, or removes it if `list` is false.
local function write_line(key, own_field, list, lapsed, now)
  if list then
    redis.call('HSET', key, own_field, cmsgpack.pack(list))
    if now + redis.call('PTTL', key) * 1000 < list[1] then
      expire_at(key, list[1])
    end
  else
    append(lapsed, own_field)
  end
  if lapsed[1] then
    redis.call('HDEL', key, unpack(lapsed))
  end
end
