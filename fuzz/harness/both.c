// Both builds of a program share one link. An argument chooses the one without the plugin.
int plain_main(void);
int plugin_main(void);

int main(int count, char **arguments) {
  (void)arguments;
  return count > 1 ? plain_main() : plugin_main();
}
