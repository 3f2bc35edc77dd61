import { Option } from 'commander';

export function discriminatorOption(): Option {
  return new Option(
    '--discriminator <paths>',
    'the fields that name an event, such as type,data.event',
  ).argParser((paths) => paths.split(',').map((path) => path.trim()));
}
