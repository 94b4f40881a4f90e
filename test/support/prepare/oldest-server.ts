import { oldestInstall } from '../bare-server';

export default async function installOldestServer() {
  await (await oldestInstall()).ensure({ report: console.log });
}
