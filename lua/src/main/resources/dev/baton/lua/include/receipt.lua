-- The last key is the call's receipt. `recorded` is what an earlier copy of the call left there.
-- @include include/envelope

local recorded = redis.call('GET', KEYS[#KEYS])
recorded = recorded and cmsgpack.unpack(recorded)

local function record(values)
  redis.call('SET', KEYS[#KEYS], cmsgpack.pack(values), 'PXAT', ARGV[3])
end
