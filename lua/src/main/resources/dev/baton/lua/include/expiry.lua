-- @include include/numbers

local function expire_at(key, micros)
  redis.call('PEXPIREAT', key, int(math.ceil(micros / 1000)))
end
